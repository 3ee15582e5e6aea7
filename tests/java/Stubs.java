import java.util.function.IntSupplier;
import java.util.zip.CRC32;

/** Spends its time in the JVM's stubs and intrinsics, a thread for each kind. */
public final class Stubs {
    private static final byte[] FROM = new byte[4096], TO = new byte[4096];
    private static final IntSupplier[] RECEIVERS = {() -> 1, () -> 2, () -> 3, () -> 4, () -> 5};
    private static final StringBuilder TEXT = new StringBuilder();
    private static final CRC32 CHECKSUM = new CRC32();

    private static void fail(int depth) {
        if (depth == 0) {
            throw new IllegalStateException();
        }
        fail(depth - 1);
    }

    private static long once(String kind, int i) {
        switch (kind) {
            case "arraycopy":
                System.arraycopy(FROM, i & 7, TO, 0, 4000);
                return 0;
            case "builder":
                TEXT.setLength(TEXT.length() > 5000 ? 0 : TEXT.length());
                return TEXT.append("some words to append").append(i).delete(0, 3).length();
            case "crc":
                CHECKSUM.update(FROM, 0, FROM.length);
                return 0;
            case "megamorphic":
                return RECEIVERS[i % RECEIVERS.length].getAsInt();
            case "exceptions":
                try {
                    fail(4);
                } catch (IllegalStateException expected) {
                    return 1;
                }
                return 0;
            default:
                return System.nanoTime();
        }
    }

    private static void caller(String kind, long millis) {
        while (Spin.cpuNanos() < millis * 1_000_000) {
            long sum = 0;
            for (int i = 0; i < 5000; i++) {
                sum += once(kind, i);
            }
            Spin.sink = sum;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        for (String kind : "arraycopy builder crc megamorphic exceptions nanotime".split(" ")) {
            Spin.run(kind, () -> caller(kind, Long.parseLong(args[0])));
        }
    }
}
