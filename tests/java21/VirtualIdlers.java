import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.LongAdder;

/** After a virtual thread that ends at once: Idlers on such threads, or with one argument a throng. */
final class VirtualIdlers {
    private VirtualIdlers() {}

    public static void main(String[] args) throws Exception {
        long start = System.nanoTime();
        Thread.ofVirtual().name("brief").start(Thread::yield).join();
        System.out.println("brief " + (System.nanoTime() - start) + " ns");
        Idlers.factory = Thread.ofVirtual().factory();
        if (args.length == 1) {
            throng(Integer.parseInt(args[0]));
        } else {
            /* The first select of a virtual thread spends long on starting the JDK's pollers. */
            try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
                threads.submit(() -> {
                    Idlers.select();
                    return null;
                });
            }
            Idlers.main(args);
        }
    }

    /** Prints the time that so many threads together spent in a latch, all at once. */
    static void throng(int count) throws InterruptedException {
        CountDownLatch arrived = new CountDownLatch(count);
        LongAdder nanos = new LongAdder();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            CountDownLatch gate = new CountDownLatch(1);
            for (int i = 0; i < count; i++) {
                threads.submit(() -> {
                    arrived.countDown();
                    long start = System.nanoTime();
                    gate.await();
                    nanos.add(System.nanoTime() - start);
                    return null;
                });
            }
            arrived.await();
            Thread.sleep(200);
            gate.countDown();
        }
        System.out.println(nanos.sum());
    }
}
