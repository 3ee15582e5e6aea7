package sampler;

/** The time during which a label holds. Close it on the thread that set the label. */
public final class Scope implements AutoCloseable {
    private final LabelSlot slot;
    private final long mark;

    /** A mark of 0 stands for a label that was not set. */
    Scope(LabelSlot slot, long mark) {
        this.slot = slot;
        this.mark = mark;
    }

    /** Ends the label, and any that were set within it. A second call does nothing. */
    @Override
    public void close() {
        if (mark != 0) {
            slot.pop(mark);
        }
    }
}
