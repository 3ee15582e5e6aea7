package sampler;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * The JVM at one moment, from {@link Sampler#snapshot}. Hot and traced methods are the sums of all
 * that has been recorded or streamed since {@link #getSince}, so there are none in an idle agent.
 */
public final class Snapshot {
    /** A name, and the numbers that the agent gave with it (agent/api/snapshot.c). */
    static class Row {
        final String name;
        final long[] numbers;

        Row(String name, long[] numbers) {
            this.name = name;
            this.numbers = numbers;
        }

        @Override
        public String toString() {
            return name;
        }
    }

    /** A platform thread of Java's. */
    public static final class LiveThread extends Row {
        LiveThread(String name, long[] numbers) {
            super(name, numbers);
        }

        /** Its name. */
        public String getName() {
            return name;
        }

        /** As {@code Thread.getId()} gives it. */
        public long getJavaThreadId() {
            return numbers[0];
        }

        /** The kernel's id. */
        public long getOsThreadId() {
            return numbers[1];
        }

        /** Since it started. */
        public Duration getCpuTime() {
            return Duration.ofNanos(numbers[2]);
        }
    }

    /** A Java method in which CPU samples fell. */
    public static final class HotMethod extends Row {
        HotMethod(String name, long[] numbers) {
            super(name, numbers);
        }

        /** Such as "java.util.HashMap.get". */
        public String getName() {
            return name;
        }

        /** In the method itself, and in native code that it called. */
        public Duration getCpuTime() {
            return Duration.ofNanos(numbers[0]);
        }

        /** That time's share of all sampled CPU time, from 0 to 1. */
        public double getShare() {
            return (double) numbers[0] / numbers[1];
        }
    }

    /** A traced method that has been called. Percentiles are within 2 %. */
    public static final class TracedMethod extends Row {
        TracedMethod(String name, long[] numbers) {
            super(name, numbers);
        }

        /** Such as "com.acme.Shop.checkout". */
        public String getName() {
            return name;
        }

        /** The calls that have ended. */
        public long getCalls() {
            return numbers[0];
        }

        /** Those that ended with an exception. */
        public long getThrew() {
            return numbers[1];
        }

        /** The sum of their durations. */
        public Duration getTotalTime() {
            return Duration.ofNanos(numbers[2]);
        }

        /** The median duration. */
        public Duration getP50() {
            return Duration.ofNanos(numbers[3]);
        }

        /** The duration that 99 % of them stayed within. */
        public Duration getP99() {
            return Duration.ofNanos(numbers[4]);
        }

        /** The longest. */
        public Duration getMax() {
            return Duration.ofNanos(numbers[5]);
        }
    }

    private final List<LiveThread> threads = new ArrayList<>();
    private final List<HotMethod> hotMethods = new ArrayList<>();
    private final List<TracedMethod> tracedMethods = new ArrayList<>();
    private long[] jvm;

    Snapshot(String[] texts) {
        for (int at = 0; at < texts.length; ) {
            String kind = texts[at++];
            String name = texts[at++];
            long[] numbers = new long[Integer.parseInt(texts[at++])];
            for (int i = 0; i < numbers.length; i++) {
                numbers[i] = Long.parseLong(texts[at++]);
            }
            if (kind.equals("thread")) {
                threads.add(new LiveThread(name, numbers));
            } else if (kind.equals("hot")) {
                hotMethods.add(new HotMethod(name, numbers));
            } else if (kind.equals("traced")) {
                tracedMethods.add(new TracedMethod(name, numbers));
            } else {
                jvm = numbers;
            }
        }
        threads.sort(Comparator.comparing(LiveThread::getCpuTime).reversed());
        hotMethods.sort(Comparator.comparing(HotMethod::getCpuTime).reversed());
        tracedMethods.sort(Comparator.comparing(TracedMethod::getTotalTime).reversed());
    }

    /** When the agent last began to record after being idle. */
    public Instant getSince() {
        return Instant.ofEpochSecond(0, jvm[0]);
    }

    /** In bytes. */
    public long getHeapUsed() {
        return jvm[1];
    }

    /** In bytes. */
    public long getHeapCommitted() {
        return jvm[2];
    }

    /** In bytes. */
    public long getHeapMax() {
        return jvm[3];
    }

    /** The classes that are loaded now. This and the next three are 0 with -XX:-UsePerfData. */
    public long getLoadedClasses() {
        return jvm[4];
    }

    /** Since the JVM started. */
    public long getUnloadedClasses() {
        return jvm[5];
    }

    /** The collections, and pauses of concurrent ones, since the JVM started. */
    public long getGcCount() {
        return jvm[6];
    }

    /** The time that those took. */
    public Duration getGcTime() {
        return Duration.ofNanos(jvm[7]);
    }

    /** The busiest first. */
    public List<LiveThread> getThreads() {
        return Collections.unmodifiableList(threads);
    }

    /** The hottest first. */
    public List<HotMethod> getHotMethods() {
        return Collections.unmodifiableList(hotMethods);
    }

    /** By total time, the longest first. */
    public List<TracedMethod> getTracedMethods() {
        return Collections.unmodifiableList(tracedMethods);
    }
}
