package sampler;

/** A frame of a recorded stack: Java, native, or a marker in brackets such as [truncated]. */
public final class Frame {
    private final String[] row;

    Frame(String[] row) {
        this.row = row;
    }

    /** Such as "java.util.HashMap"; "" for a frame that is not Java's. */
    public String getClassName() {
        return row[0];
    }

    /** The method's name, or a symbol as its library has it. */
    public String getMethodName() {
        return row[1];
    }

    /** Such as "(I)V"; "" for a frame that is not Java's. */
    public String getDescriptor() {
        return row[2];
    }

    /** The source file or the library, or "". */
    public String getFileName() {
        return row[3];
    }

    /** The line, or 0 when it is unknown. */
    public int getLineNumber() {
        return Integer.parseInt(row[4]);
    }

    /** Whether this is a Java method. */
    public boolean isJava() {
        return !getClassName().isEmpty();
    }

    @Override
    public String toString() {
        return (isJava() ? getClassName() + "." : "") + getMethodName()
                + (getLineNumber() > 0 ? ":" + getLineNumber() : "");
    }
}
