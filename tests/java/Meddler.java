import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;

/**
 * A loop that never returns, and a bytecode agent that gives Stubborn another field whenever it is
 * retransformed, which the JVM refuses.
 */
public final class Meddler {
    static final class Looper {
        static void loop() {
            while (true) {
                step();
                Stubborn.step();
            }
        }

        static void step() {
            Spin.steps(100_000);
        }
    }

    static final class Stubborn {
        static int oldField;

        static void step() {
            oldField++;
        }
    }

    public static void premain(String options, Instrumentation instrumentation) {
        instrumentation.addTransformer(new ClassFileTransformer() {
            @Override
            public byte[] transform(ClassLoader loader, String name, Class<?> redefined,
                    ProtectionDomain domain, byte[] bytes) {
                if (redefined == null || !name.equals("Meddler$Stubborn")) {
                    return null;
                }
                return new String(bytes, StandardCharsets.ISO_8859_1).replace("oldField", "newField")
                        .getBytes(StandardCharsets.ISO_8859_1);
            }
        }, true);
    }

    public static void main(String[] args) {
        Looper.step();
        Stubborn.step();
        System.out.println("ready");
        Looper.loop();
    }
}
