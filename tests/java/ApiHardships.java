import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import sampler.Event;
import sampler.Name;
import sampler.Sampler;
import sampler.Scope;

/** Commits events from applications that are unusual in one way. Usage: CASE */
@SuppressWarnings("try")
final class ApiHardships {
    static final class Absent {}

    static final class Incomplete extends Event {
        transient Absent optional;
    }

    @Name("work")
    static final class Work extends Event {
        String worker;
    }

    /** All claim the same id. */
    static final class Worker extends Thread {
        private final CountDownLatch labelled;

        Worker(CountDownLatch labelled) {
            this.labelled = labelled;
        }

        @Override
        @SuppressWarnings("deprecation")
        public long getId() {
            return 0;
        }

        @Override
        public void run() {
            try (Scope scope = Sampler.label("worker", getName())) {
                labelled.countDown();
                labelled.await();
                commit(100);
            } catch (InterruptedException unexpected) {
                throw new AssertionError(unexpected);
            }
        }
    }

    static final List<ByteBuffer> held = new ArrayList<>();

    private ApiHardships() {}

    static void commit(int count) {
        for (int i = 0; i < count; i++) {
            Work work = new Work();
            work.worker = Thread.currentThread().getName();
            work.commit();
        }
    }

    static void withoutDirectMemory() {
        try {
            while (true) {
                held.add(ByteBuffer.allocateDirect(1024));
            }
        } catch (OutOfMemoryError full) {
            commit(10);
        }
    }

    static void withOwnIds() {
        CountDownLatch labelled = new CountDownLatch(3);
        for (int i = 0; i < 3; i++) {
            new Worker(labelled).start();
        }
    }

    /** Some threads are in the middle of a commit at each stop. They end before the next start. */
    static void acrossStops() throws InterruptedException {
        for (int round = 0; round < 3; round++) {
            int id = Sampler.start("interval=off,custom=*:nostack,file=flooded.smp");
            CountDownLatch busy = new CountDownLatch(8);
            List<Thread> threads = new ArrayList<>();
            for (int i = 0; i < 8; i++) {
                threads.add(new Thread(() -> {
                    for (int done = 0; new Work().isEnabled(); done++) {
                        commit(1);
                        if (done == 1000) {
                            busy.countDown();
                        }
                    }
                }));
                threads.get(i).start();
            }
            busy.await();
            Sampler.stop(id);
            for (Thread thread : threads) {
                thread.join();
            }
            Sampler.stop(Sampler.start("interval=off,file=calm-" + round + ".smp"));
        }
    }

    public static void main(String[] args) throws InterruptedException {
        if (args[0].equals("direct")) {
            withoutDirectMemory();
        } else if (args[0].equals("ids")) {
            withOwnIds();
        } else if (args[0].equals("stops")) {
            acrossStops();
        } else {
            new Incomplete().commit();
            commit(1);
        }
    }
}
