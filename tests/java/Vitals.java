import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;

/** Starts THREADS threads, defines 200 classes, keeps 40 MB, collects 5 times, and says so. */
public final class Vitals {
    private static final List<Object> KEPT = new ArrayList<>();

    public static void main(String[] arguments) throws Exception {
        for (int i = 0; i < Integer.parseInt(arguments[0]); i++) {
            Thread thread = new Thread(() -> {}, "brief-" + i);
            thread.start();
            thread.join();
        }
        for (int i = 0; i < 200; i++) {
            ClassLoader loader = new URLClassLoader(new URL[0]);
            Proxy.newProxyInstance(loader, new Class<?>[] {Runnable.class}, (p, m, a) -> null);
        }
        for (int i = 0; i < 4000; i++) {
            KEPT.add(new byte[10_000]);
        }
        long collectingNanos = 0;
        for (int i = 0; i < 5; i++) {
            long start = System.nanoTime();
            System.gc();
            collectingNanos += System.nanoTime() - start;
        }
        long collections = 0;
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            collections += collector.getCollectionCount();
        }
        Runtime runtime = Runtime.getRuntime();
        System.out.println("collections " + collections);
        System.out.println("collecting_ns " + collectingNanos);
        System.out.println("heap_used " + (runtime.totalMemory() - runtime.freeMemory()));
        System.out.println("heap_max " + runtime.maxMemory());
        System.out.println(
                "classes " + ManagementFactory.getClassLoadingMXBean().getLoadedClassCount());
    }
}
