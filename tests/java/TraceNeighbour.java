import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.Scanner;

/**
 * Another bytecode agent, which changes a word in Target, and a program that calls Target for each
 * line of input. It prints the line, the word, the size of the code and the transformations so far.
 */
public final class TraceNeighbour {
    static Instrumentation instrumentation;
    static volatile String word = "CHANGED-1";
    static volatile int transformations;

    static class Target {
        static String word() {
            return "UNTOUCHED";
        }
    }

    static native int codeSize(Object method);

    public static void premain(String options, Instrumentation given) {
        instrumentation = given;
        given.addTransformer(new ClassFileTransformer() {
            @Override
            public byte[] transform(ClassLoader loader, String name, Class<?> redefined,
                    ProtectionDomain domain, byte[] bytes) {
                if (!"TraceNeighbour$Target".equals(name)) {
                    return null;
                }
                transformations++;
                return new String(bytes, StandardCharsets.ISO_8859_1).replace("UNTOUCHED", word)
                        .getBytes(StandardCharsets.ISO_8859_1);
            }
        }, true);
    }

    public static void main(String[] arguments) throws Exception {
        System.loadLibrary("bytecodes");
        Scanner input = new Scanner(System.in, "UTF-8");
        while (input.hasNextLine()) {
            String line = input.nextLine();
            if (line.startsWith("retransform")) {
                word = "CHANGED-2";
                instrumentation.retransformClasses(Target.class);
            }
            System.out.println(line + " " + Target.word() + " "
                    + codeSize(Target.class.getDeclaredMethod("word")) + " " + transformations);
        }
    }
}
