package sampler;

/** The thread of a recorded event. */
public final class RecordedThread {
    private final String[] row;

    RecordedThread(String[] row) {
        this.row = row;
    }

    /** Its name at the time. */
    public String getName() {
        return row[0];
    }

    /** As {@code Thread.getId()} gives it; 0 for a thread that is not Java's. */
    public long getJavaThreadId() {
        return Long.parseLong(row[1]);
    }

    /** The kernel's id; 0 for a virtual thread. */
    public long getOsThreadId() {
        return Long.parseLong(row[2]);
    }

    /** Whether it is a virtual thread. */
    public boolean isVirtual() {
        return row[3].equals("1");
    }

    @Override
    public String toString() {
        return getName();
    }
}
