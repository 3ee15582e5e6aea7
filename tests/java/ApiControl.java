import java.io.File;
import java.nio.file.Paths;
import java.time.Duration;
import sampler.Sampler;
import sampler.SamplerException;
import sampler.Snapshot;
import sampler.Traced;

/** Starts, dumps and stops recordings, and takes snapshots, in a JVM that began without the agent. */
final class ApiControl {
    private ApiControl() {}

    static void refused(String message, Runnable action) {
        Check.fails(SamplerException.class, message, action);
    }

    static void checkIdle() {
        System.gc();
        Snapshot idle = Sampler.snapshot();
        Check.that(idle.getLoadedClasses() > 300, "classes");
        Check.that(idle.getGcCount() > 0 && idle.getGcTime().toNanos() > 10_000, "collections");
        Check.equal(idle.getHeapMax(), Runtime.getRuntime().maxMemory());
        Check.that(idle.getHeapUsed() > 0 && idle.getHeapUsed() <= idle.getHeapCommitted(), "heap");
        Check.that(idle.getHotMethods().isEmpty(), idle.getHotMethods());
    }

    static void checkBusy() {
        Snapshot busy = Sampler.snapshot();
        Snapshot.HotMethod hottest = busy.getHotMethods().get(0);
        Check.equal(hottest.getName(), "Spin.steps");
        Check.that(hottest.getCpuTime().toMillis() > 200 && hottest.getShare() <= 1, "its time");
        Snapshot.LiveThread main = busy.getThreads().get(0);
        Check.equal(main.getName(), "main");
        Check.that(main.getCpuTime().toMillis() >= 400, "its time");
        Snapshot.TracedMethod pay = busy.getTracedMethods().get(0);
        Check.equal(pay.getName() + " " + pay.getCalls() + " " + pay.getThrew(), "ApiEvents.pay 10 0");
        Check.that(pay.getP50().compareTo(Duration.ZERO) > 0
                && pay.getP99().compareTo(pay.getMax()) <= 0, "percentiles");
    }

    @Traced
    static void recurse(int depth) {
        if (depth > 0) {
            recurse(depth - 1);
        } else {
            Spin.cpuMillis(5);
        }
    }

    static void checkRecursion() {
        recurse(9);
        Snapshot.TracedMethod recursive = Sampler.snapshot().getTracedMethods().stream()
                .filter(method -> method.getName().equals("ApiControl.recurse")).findAny().get();
        Check.equal(recursive.getCalls() + " " + recursive.getTotalTime(), "10 " + recursive.getMax());
    }

    public static void main(String[] args) {
        Check.that(!Sampler.isLoaded(), "not loaded");
        refused("the nearest is 'interval'", () -> Sampler.start("intervall=1ms"));
        refused("missing/x.smp", () -> Sampler.start("file=missing/x.smp"));
        refused("no recording is running", Sampler::stop);
        refused("no recording is running", () -> Sampler.dump(Paths.get("never.smp")));
        Check.that(!new File("never.smp").exists(), "no file is left");
        checkIdle();

        int id = Sampler.start("interval=1ms,file=whole-\u00e9.smp");
        Spin.cpuMillis(400);
        for (int i = 0; i < 10; i++) {
            ApiEvents.pay(i);
        }
        checkBusy();
        checkRecursion();
        refused("sampler convert", () -> Sampler.dump(Paths.get("part.html")));
        refused("a recording is using it", () -> Sampler.dump(Paths.get("whole-\u00e9.smp")));
        Sampler.dump(id, Paths.get("part.smp"));
        ApiEvents.pay(0);
        Sampler.stop(id);
        Check.that(!new ApiEvents.Payment().isEnabled(), "disabled again");
        Runtime.getRuntime().halt(0);
    }
}
