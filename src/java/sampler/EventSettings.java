package sampler;

import java.time.Duration;

/** How an {@link EventStream} takes one type of event. Set these before it starts. */
public final class EventSettings {
    final String name;
    private final EventStream stream;
    private long periodNanos;
    private long thresholdNanos = -1;
    private Boolean stack;
    private long dueNanos;

    EventSettings(EventStream stream, String name) {
        this.stream = stream;
        this.name = name;
    }

    /** The time between samples of cpu or wall, or between physical_memory, cpu_load or heap. */
    public EventSettings withPeriod(Duration period) {
        stream.checkNotStarted();
        if (period.isNegative() || period.isZero()) {
            throw new IllegalArgumentException("a period is longer than zero, unlike " + period);
        }
        periodNanos = period.toNanos();
        return this;
    }

    /** Leaves out events that are shorter. */
    public EventSettings withThreshold(Duration threshold) {
        stream.checkNotStarted();
        thresholdNanos = Math.max(threshold.toNanos(), 0);
        return this;
    }

    /** Asks for stacks, even of an event whose class declines them. */
    public EventSettings withStackTrace() {
        return withStack(true);
    }

    /** Declines stacks, which makes an {@link Event} much cheaper. */
    public EventSettings withoutStackTrace() {
        return withStack(false);
    }

    private EventSettings withStack(boolean wanted) {
        stream.checkNotStarted();
        stack = wanted;
        return this;
    }

    /** The period of the option `periodic` that this needs, or 0. */
    long periodicNanos() {
        boolean periodic =
                name.equals("physical_memory") || name.equals("cpu_load") || name.equals("heap");
        return !periodic ? 0 : periodNanos > 0 ? periodNanos : 1_000_000_000;
    }

    /** The agent's option that brings these events, unless the stream's own options do. */
    String option(String given) {
        String period = periodNanos > 0 ? "=" + periodNanos + "ns" : "";
        switch (name) {
            case "cpu":
                return !period.isEmpty() ? "interval" + period : isIn(given) ? "" : "interval=10ms";
            case "wall":
            case "lock":
            case "wait":
            case "alloc":
            case "live":
                return period.isEmpty() && isIn(given) ? "" : optionName() + period;
            case "call":
                return "trace=@sampler.Traced:" + Math.max(thresholdNanos, 0) + "ns";
            case "calls":
                return "traced";
            default:
                return periodicNanos() > 0 ? "" : "custom=" + name.replaceAll("[\\\\,]", "\\\\$0")
                        + (thresholdNanos < 0 ? "" : ":" + thresholdNanos + "ns")
                        + (stack == null ? "" : stack ? ":stack" : ":nostack");
        }
    }

    private boolean isIn(String options) {
        return ("," + options + ",").matches("(?is).*,\\s*" + optionName() + "\\s*[=,].*");
    }

    private String optionName() {
        return name.equals("cpu") ? "interval" : name.equals("wait") ? "lock" : name;
    }

    /** Cuts an event to these settings. The agent reads at the shortest period that anybody wants. */
    boolean admits(RecordedEvent event) {
        if (Boolean.FALSE.equals(stack)) {
            event.dropStack();
        }
        long period = periodicNanos();
        if (period == 0) {
            return event.getEventType().durationField < 0 || event.durationNanos() >= thresholdNanos;
        }
        if (event.endNanos() < dueNanos - period / 10) {
            return false;
        }
        dueNanos = event.endNanos() - dueNanos > period ? event.endNanos() + period : dueNanos + period;
        return true;
    }
}
