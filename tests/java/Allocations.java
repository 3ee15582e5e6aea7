import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Allocates at four sites, and prints the bytes that the JVM counted for each and their objects.
 * With the argument "wait", it starts each part of its work on a line of input.
 */
public final class Allocations {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final String[] SITES = {"small", "medium", "large", "fresh"};
    private static final AtomicLongArray BYTES = new AtomicLongArray(SITES.length);
    private static final AtomicLongArray OBJECTS = new AtomicLongArray(SITES.length);
    static volatile Object sink;

    static final class Order {
        long id, price;
    }

    static int small() {
        for (int i = 0; i < 8192; i++) {
            sink = new Order();
        }
        return 8192;
    }

    static int medium() {
        sink = new byte[256 * 1024];
        return 1;
    }

    static int large() {
        sink = new long[512 * 1024];
        return 1;
    }

    static int fresh() {
        for (int i = 0; i < 300; i++) {
            sink = new int[250];
        }
        return 300;
    }

    private static void measure(int site) {
        long id = Thread.currentThread().getId();
        long before = THREADS.getThreadAllocatedBytes(id);
        int objects = site == 0 ? small() : site == 1 ? medium() : site == 2 ? large() : fresh();
        BYTES.addAndGet(site, THREADS.getThreadAllocatedBytes(id) - before);
        OBJECTS.addAndGet(site, objects);
    }

    private static void work() throws InterruptedException {
        for (int round = 0; round < 800; round++) {
            measure(0);
            measure(1);
            if (round % 50 == 0) {
                measure(2);
            }
        }
        for (int round = 0; round < 400; round++) {
            Thread thread = new Thread(() -> measure(3));
            thread.start();
            thread.join();
        }
    }

    public static void main(String[] arguments) throws Exception {
        if (arguments.length > 0) {
            System.out.println("ready");
            System.in.read();
        }
        work();
        for (int site = 0; site < SITES.length; site++) {
            System.out.println(SITES[site] + " " + BYTES.get(site) + " " + OBJECTS.get(site));
        }
        System.out.println("done");
        if (arguments.length > 0) {
            System.in.read();
        }
    }
}
