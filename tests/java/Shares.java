import java.io.FileInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Splits a thread's CPU time three ways, one in the kernel, and prints each part's milliseconds. */
public final class Shares {
    private static final byte[] BUFFER = new byte[1 << 18];
    private static long heavyNanos, lightNanos, kernelNanos;

    private static void heavy() {
        Spin.steps(9_000_000);
    }

    private static void light() {
        Spin.steps(3_000_000);
    }

    private static void kernel(FileInputStream random) throws IOException {
        for (int i = 0; i < 8; i++) {
            Spin.sink += random.read(BUFFER);
        }
    }

    private static void work(long millis) {
        try (FileInputStream random = new FileInputStream("/dev/urandom")) {
            for (long start = Spin.cpuNanos(); start < millis * 1_000_000; ) {
                heavy();
                long afterHeavy = Spin.cpuNanos();
                light();
                long afterLight = Spin.cpuNanos();
                kernel(random);
                long end = Spin.cpuNanos();
                heavyNanos += afterHeavy - start;
                lightNanos += afterLight - afterHeavy;
                kernelNanos += end - afterLight;
                start = end;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        System.out.println(heavyNanos / 1e6 + " " + lightNanos / 1e6 + " " + kernelNanos / 1e6 + " "
                + Spin.cpuNanos() / 1e6);
    }

    public static void main(String[] args) throws InterruptedException {
        Spin.cpuNanos();
        Spin.run("worker", () -> work(Long.parseLong(args[0])));
    }
}
