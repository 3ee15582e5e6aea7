import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.Field;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Waits COUNT times for a lock, DEPTH calls deep. A "park" has its permit already, so it shows the
 * profiler's work alone; a "monitor" is really held by another thread. Prints the waiting thread's
 * CPU nanoseconds, and those of the process without the holder, after a warm-up.
 */
@SuppressWarnings("deprecation") // getId, which JDK 8 needs
public final class Waiter {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    private static final Object MONITOR = new Object();
    private static Object synchronizer;
    private static volatile boolean held;

    static void hold(Thread waiter) {
        while (true) {
            synchronized (MONITOR) {
                held = true;
                while (waiter.getState() != Thread.State.BLOCKED) {
                    Thread.yield();
                }
                /* Long enough for the waiter to go to sleep, with or without a profiler. */
                for (long end = System.nanoTime() + 30_000; System.nanoTime() < end; ) {
                    Thread.yield();
                }
            }
            while (held) {
                Thread.yield();
            }
        }
    }

    static int descend(int depth, Thread holder) {
        if (depth > 0) {
            return descend(depth - 1, holder) + 1;
        }
        if (holder == null) {
            LockSupport.unpark(Thread.currentThread());
            LockSupport.park(synchronizer);
            return 0;
        }
        while (!held) {
            Thread.yield();
        }
        synchronized (MONITOR) {
            held = false;
        }
        return 0;
    }

    private static long[] run(int count, int depth, Thread holder) {
        long process = ProcessTime.nanos();
        long own = THREADS.getCurrentThreadCpuTime();
        long other = holder == null ? 0 : THREADS.getThreadCpuTime(holder.getId());
        for (int i = 0; i < count; i++) {
            descend(depth, holder);
        }
        own = THREADS.getCurrentThreadCpuTime() - own;
        /* The profiler's own threads catch up. */
        LockSupport.parkNanos(400_000_000);
        other = holder == null ? 0 : THREADS.getThreadCpuTime(holder.getId()) - other;
        return new long[] {own, ProcessTime.nanos() - process - other};
    }

    public static void main(String[] arguments) throws ReflectiveOperationException {
        Field field = ReentrantLock.class.getDeclaredField("sync");
        field.setAccessible(true);
        synchronizer = field.get(new ReentrantLock());
        Thread holder = null;
        if (arguments[2].equals("monitor")) {
            Thread self = Thread.currentThread();
            holder = new Thread(() -> hold(self));
            holder.setDaemon(true);
            holder.start();
        }
        int count = Integer.parseInt(arguments[0]);
        int depth = Integer.parseInt(arguments[1]);
        run(count / 2, depth, holder);
        long[] nanos = run(count, depth, holder);
        System.out.println(nanos[0] + " " + nanos[1]);
    }
}
