import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/**
 * A thousand virtual threads queue for a monitor, and then for a lock, whose holders sleep. Prints
 * the nanoseconds that they waited for each.
 */
final class VirtualQueue {
    private static final Object MONITOR = new Object();
    private static final ReentrantLock LOCK = new ReentrantLock();
    private static final AtomicLong WAITED_NS = new AtomicLong();

    private VirtualQueue() {}

    private static void hold(long askedNs) {
        WAITED_NS.addAndGet(System.nanoTime() - askedNs);
        try {
            Thread.sleep(Duration.ofNanos(200_000));
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void enter() {
        long askedNs = System.nanoTime();
        synchronized (MONITOR) {
            hold(askedNs);
        }
    }

    private static void lock() {
        long askedNs = System.nanoTime();
        LOCK.lock();
        hold(askedNs);
        LOCK.unlock();
    }

    private static void queue(String name, Runnable work) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 1000; i++) {
            threads.add(Thread.startVirtualThread(work));
        }
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.println(name + " " + WAITED_NS.getAndSet(0));
    }

    public static void main(String[] args) throws InterruptedException {
        queue("enter", VirtualQueue::enter);
        queue("lock", VirtualQueue::lock);
    }
}
