package sampler;

/**
 * An event of the application's own. A subclass is a type of event, and its fields are the event's.
 *
 * <pre>
 * &#64;Name("shop.Payment") &#64;Label("Card payment") &#64;Category("Shop")
 * class Payment extends Event {
 *     String card;
 *     long cents;
 *     boolean failed;
 * }
 *
 * Payment payment = new Payment();
 * payment.begin();
 * payment.failed = !charge();
 * payment.commit();
 * </pre>
 *
 * <p>Fields of primitive types, String, enums, Class and {@link java.time.Duration} are recorded,
 * inherited ones too, unless they are static or transient. An object is for one thread at a time.
 */
public abstract class Event {
    private static final byte UNTIMED = 0;
    private static final byte BEGUN = 1;
    private static final byte ENDED = 2;
    private static final byte MISSED = 3; // nothing wanted it when it began, so it has no start

    private transient byte state;
    private transient long startNanos;
    private transient long durationNanos;
    private transient CustomType type;

    protected Event() {}

    /** Starts timing. An event that is never begun lasts no time. */
    public final void begin() {
        state = MISSED;
        if (isEnabled()) {
            state = BEGUN;
            startNanos = Agent.nanoTime();
        }
    }

    /** Ends timing. Without this, {@link #commit} does. */
    public final void end() {
        if (state == BEGUN || state == ENDED) {
            state = ENDED;
            durationNanos = elapsedNanos();
        }
    }

    /** Whether any recording or stream wants events of this class. */
    public final boolean isEnabled() {
        return Agent.eventsOn && type().thresholdNanos() != CustomType.UNWANTED;
    }

    /** Whether it is enabled and has lasted long enough: ask before filling in costly fields. */
    public final boolean shouldCommit() {
        if (state == MISSED || !Agent.eventsOn) {
            return false;
        }
        long nanos = state == BEGUN ? elapsedNanos() : durationNanos;
        return nanos >= type().thresholdNanos();
    }

    /** Records it if it {@link #shouldCommit should be}. The object may then be used again. */
    public final void commit() {
        if (state != MISSED && Agent.eventsOn) {
            if (state == BEGUN) {
                end();
            }
            if (durationNanos >= type().thresholdNanos()) {
                type.commit(this, state == UNTIMED ? Agent.nanoTime() : startNanos, durationNanos);
            }
        }
        state = UNTIMED;
        durationNanos = 0;
    }

    private long elapsedNanos() {
        return Math.max(Agent.nanoTime() - startNanos, 1);
    }

    private CustomType type() {
        if (type == null) {
            type = CustomType.of(getClass());
        }
        return type;
    }
}
