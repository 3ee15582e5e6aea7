import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.util.concurrent.locks.LockSupport;

/** Between sleeps, takes page faults and computes. Prints the milliseconds of each. */
public final class PageFaults {
    private static final int PAGE = 4096, PAGES = 1024;

    private static void touch(MappedByteBuffer pages) {
        for (int page = 0; page < PAGES; page++) {
            pages.put(page * PAGE, (byte) 1);
        }
    }

    private static void compute() {
        Spin.steps(1_000_000);
    }

    public static void main(String[] args) throws IOException {
        long touching = 0, computing = 0;
        try (RandomAccessFile file = new RandomAccessFile(new File(args[0]), "rw")) {
            file.setLength(PAGE * PAGES);
            for (int round = 0; touching + computing < 1_000_000_000; round++) {
                MappedByteBuffer pages = file.getChannel().map(FileChannel.MapMode.PRIVATE, 0, PAGE * PAGES);
                long start = Spin.cpuNanos();
                touch(pages);
                long middle = Spin.cpuNanos();
                compute();
                touching += middle - start;
                computing += Spin.cpuNanos() - middle;
                LockSupport.parkNanos(3_000_000 + round % 7 * 300_000);
                if (round % 32 == 0) {
                    System.gc();
                }
            }
        }
        System.out.println(touching / 1e6 + " " + computing / 1e6);
    }
}
