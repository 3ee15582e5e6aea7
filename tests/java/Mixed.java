import java.lang.management.ManagementFactory;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** Computes, allocates, collects, and waits once each for a monitor, a lock and nothing. */
public class Mixed {
    static final long BUSY_NS = 400_000_000;
    static volatile Object kept;
    static volatile double sum;

    static void compute() {
        while (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() < BUSY_NS) {
            for (int i = 0; i < 100_000; i++) {
                sum += i * 0.5;
            }
            kept = new long[2000][8];
        }
    }

    static void holdUntil(Thread waiter, Thread.State state) throws InterruptedException {
        waiter.start();
        do {
            Thread.sleep(30);
        } while (waiter.getState() != state);
    }

    static void contend() throws InterruptedException {
        Mixed monitor = new Mixed();
        ReentrantLock lock = new ReentrantLock();
        Thread entering = new Thread(() -> {
            synchronized (monitor) {
                kept = monitor;
            }
        });
        Thread locking = new Thread(lock::lock);
        synchronized (monitor) {
            holdUntil(entering, Thread.State.BLOCKED);
        }
        lock.lock();
        holdUntil(locking, Thread.State.WAITING);
        lock.unlock();
        entering.join();
        locking.join();
        LockSupport.parkNanos(30_000_000);
    }

    public static void main(String[] arguments) throws InterruptedException {
        Thread worker = new Thread(Mixed::compute, "w\u00f6rker \u6f22\ud83d\udd25");
        worker.start();
        worker.join();
        contend();
        System.gc();
    }
}
