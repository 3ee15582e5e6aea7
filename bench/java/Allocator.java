import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/**
 * Allocates GIGABYTES at the foot of a stack DEPTH calls deep, as "small" objects or "mixed" with
 * large ones. Prints its thread's and the process's CPU nanoseconds for that, after a warm-up.
 */
public final class Allocator {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    static volatile Object sink;

    static void allocate(boolean mixed) {
        for (int i = 0; i < (mixed ? 128 : 256); i++) {
            sink = new byte[1008];
        }
        if (mixed) {
            sink = new byte[128 * 1024 - 16];
        }
    }

    static int descend(int depth, boolean mixed) {
        if (depth == 0) {
            allocate(mixed);
            return 0;
        }
        return descend(depth - 1, mixed) + 1;
    }

    public static void main(String[] arguments) {
        int calls = (int) (Double.parseDouble(arguments[0]) * 4096);
        int depth = Integer.parseInt(arguments[1]);
        boolean mixed = arguments[2].equals("mixed");
        ProcessTime.nanos();
        for (int i = 0; i < 2048; i++) {
            descend(depth, mixed);
        }
        long process = ProcessTime.nanos();
        long own = THREADS.getCurrentThreadCpuTime();
        for (int i = 0; i < calls; i++) {
            descend(depth, mixed);
        }
        own = THREADS.getCurrentThreadCpuTime() - own;
        System.out.println(own + " " + (ProcessTime.nanos() - process));
    }
}
