import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import sampler.Event;
import sampler.Name;
import sampler.Sampler;
import sampler.Scope;
import sampler.StackTrace;

/** Works under labels that the name of the working method gives away. */
@SuppressWarnings("try")
final class ApiLabels {
    @Name("mark")
    @StackTrace(false)
    static final class Mark extends Event {
        String step;
    }

    static volatile Object sink;

    private ApiLabels() {}

    static void mark(String step) {
        Mark mark = new Mark();
        mark.step = step;
        mark.commit();
    }

    static void work() {
        Spin.steps(1_000_000);
        sink = new byte[100_000];
        try {
            Thread.sleep(3);
            new Semaphore(0).tryAcquire(200, TimeUnit.MICROSECONDS);
            new CountDownLatch(1).await(200, TimeUnit.MICROSECONDS);
        } catch (InterruptedException unexpected) {
            throw new AssertionError(unexpected);
        }
    }

    static void pay() {
        work();
    }

    static void search() {
        work();
    }

    static void bare() {
        work();
    }

    static void serve() {
        for (int i = 0; i < 20; i++) {
            try (Scope outer = Sampler.label("endpoint", "pay")) {
                pay();
                try (Scope inner = Sampler.label("endpoint", "search")) {
                    search();
                }
                pay();
            }
            bare();
        }
    }

    static void misuse() {
        Scope first = Sampler.label("a", "1");
        Scope second = Sampler.label("b", "2");
        first.close();
        try (Scope third = Sampler.label("c", "3"); Scope fourth = Sampler.label("d", "");
                Scope none = Sampler.label("e", null)) {
            first.close();
            second.close();
            mark("stale");
        }
        char[] text = new char[5000];
        Arrays.fill(text, '\u20ac');
        try (Scope cut = Sampler.label("long", new String(text))) {
            mark("long");
            for (int i = 0; i < 100; i++) {
                Sampler.label("key" + i, "value");
            }
            mark("crowded");
        }
        String half = new String(text, 0, 60);
        try (Scope one = Sampler.label("a", half); Scope two = Sampler.label("b", half);
                Scope tooLong = Sampler.label("c", half); Scope fits = Sampler.label("d", "4")) {
            mark("full");
        }
        mark("after");
    }

    /** A thread ends with a label open. The one that gets its slot, 8,192 ids later, has its own. */
    static void inherit() throws InterruptedException {
        Thread first = new Thread(() -> Sampler.label("forgotten", "1"));
        first.start();
        first.join();
        Thread heir = first;
        while (heir == first || (idOf(heir) - idOf(first)) % 8192 != 0) {
            heir = new Thread(() -> {
                Sampler.label("heir", "2");
                mark("heir");
            });
        }
        heir.start();
        heir.join();
    }

    @SuppressWarnings("deprecation")
    static long idOf(Thread thread) {
        return thread.getId();
    }

    /** More threads than buckets hold a label at once. */
    static void crowd(ThreadFactory factory, int count) throws InterruptedException {
        CountDownLatch labelled = new CountDownLatch(count);
        CountDownLatch done = new CountDownLatch(count);
        for (int i = 0; i < count; i++) {
            String name = "request-" + i;
            Thread thread = factory.newThread(() -> {
                try (Scope scope = Sampler.label("request", name)) {
                    labelled.countDown();
                    labelled.await();
                    mark("crowd");
                } catch (InterruptedException unexpected) {
                    throw new AssertionError(unexpected);
                }
                done.countDown();
            });
            thread.setName(name);
            thread.start();
        }
        done.await();
    }

    static ThreadFactory factory(String kind) throws ReflectiveOperationException {
        return kind.equals("platform") ? Thread::new
                : (ThreadFactory) Class.forName("java.lang.Thread$Builder").getMethod("factory")
                        .invoke(Thread.class.getMethod("ofVirtual").invoke(null));
    }

    public static void main(String[] args) throws Exception {
        ThreadFactory factory = factory(args[0]);
        Thread[] threads = {factory.newThread(ApiLabels::serve), factory.newThread(ApiLabels::serve),
            factory.newThread(ApiLabels::misuse)};
        for (Thread thread : threads) {
            thread.start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        inherit();
        crowd(factory, args[0].equals("virtual") ? 10_000 : 50);
    }
}
