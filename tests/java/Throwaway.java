import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** Loads copies of one class, each under its own name in its own loader, and unloads them. */
public final class Throwaway extends ClassLoader {
    /** Its copies are Throwaway$Copy0000, Throwaway$Copy0001 and so on. */
    public static final class CopyXXXX implements Runnable {
        public static volatile long sink;

        @Override
        public void run() {
            for (int i = 0; i < 3000; i++) {
                sink = mix(sink);
            }
        }

        private static long mix(long value) {
            for (int i = 0; i < 100; i++) {
                value = value * 31 + (value >>> 7) + i;
            }
            return value;
        }
    }

    static Runnable copy(int number) {
        try (InputStream in = getSystemResourceAsStream("Throwaway$CopyXXXX.class")) {
            ByteArrayOutputStream original = new ByteArrayOutputStream();
            for (int next; (next = in.read()) >= 0; ) {
                original.write(next);
            }
            byte[] bytes = original.toString("ISO-8859-1")
                    .replace("CopyXXXX", String.format("Copy%04d", number % 10_000))
                    .getBytes(StandardCharsets.ISO_8859_1);
            Class<?> type = new Throwaway().defineClass(null, bytes, 0, bytes.length);
            return (Runnable) type.getConstructor().newInstance();
        } catch (IOException | ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void burn(Runnable copy) {
        for (long end = Spin.cpuNanos() + 20_000_000; Spin.cpuNanos() < end; ) {
            copy.run();
        }
    }

    private static void even(int number) {
        burn(copy(number));
    }

    private static void odd(int number) {
        burn(copy(number));
    }

    public static void main(String[] args) {
        for (int number = 0; number < Integer.parseInt(args[0]); number += 2) {
            even(number);
            System.gc();
            odd(number + 1);
            System.gc();
        }
    }
}
