package sampler;

import java.io.File;
import java.net.URISyntaxException;
import java.nio.ByteBuffer;
import java.security.CodeSource;

/** The way to libsampler.so. Only {@link #link} works before {@link #linked} is true. */
final class Agent {
    /** Changes with the native methods, the layout of a label slot and that of an event. */
    static final int PROTOCOL = 3;

    /** The agent sets these two, perhaps when it is attached much later. */
    static volatile boolean linked;
    static volatile boolean eventsOn;

    static {
        try {
            if (!tryLink()) {
                System.setProperty("sampler.awaited", "true");
            }
        } catch (SamplerException | SecurityException refusal) {
            System.err.println("sampler: events and labels do nothing: " + refusal.getMessage());
        }
    }

    private Agent() {}

    private static boolean tryLink() {
        try {
            link();
            return true;
        } catch (UnsatisfiedLinkError absent) {
            return false;
        }
    }

    static synchronized void load() {
        if (linked || tryLink()) {
            return;
        }
        File library = findLibrary();
        try {
            if (library == null) {
                System.loadLibrary("sampler");
            } else {
                System.load(library.getAbsolutePath());
            }
            link();
        } catch (UnsatisfiedLinkError failure) {
            throw new SamplerException("cannot load libsampler.so: " + failure.getMessage()
                    + ". Give its path with -Dsampler.library=PATH, or start the JVM with"
                    + " -agentpath:PATH=idle.", failure);
        }
    }

    /** The library that is named, or installed with the jar, or beside it; or else null. */
    private static File findLibrary() {
        String named = System.getProperty("sampler.library");
        if (named != null) {
            return new File(named);
        }
        File folder = jarFolder();
        for (String path : new String[] {"../../lib/libsampler.so", "libsampler.so"}) {
            if (folder != null && new File(folder, path).isFile()) {
                return new File(folder, path);
            }
        }
        return null;
    }

    /** Null for classes that are packed with others: a library near those is not ours to trust. */
    private static File jarFolder() {
        CodeSource source = Agent.class.getProtectionDomain().getCodeSource();
        if (source == null || source.getLocation() == null) {
            return null;
        }
        try {
            File jar = new File(source.getLocation().toURI());
            return jar.getName().equals("sampler.jar") ? jar.getParentFile() : null;
        } catch (URISyntaxException | IllegalArgumentException notAFile) {
            return null;
        }
    }

    private static native void link();

    static native int start(byte[] options);
    static native void stop(int id);
    static native void dump(int id, byte[] path);
    static native byte[] snapshot();

    static native int define(byte[] texts, int[] kinds, long thresholdNanos, boolean stack);
    static native ByteBuffer demand(int type);
    static native ByteBuffer batches();
    static native int ownBatch(long id, boolean isFull);
    /** As System.nanoTime, in half the time, but it may step back a little. */
    static native long nanoTime();
    static native ByteBuffer newScratch();
    static native long addressOf(ByteBuffer buffer);
    static native void commit(long address);
    static native void loseEvent();

    static native ByteBuffer addLabelSlot(long owner);
    static native long threadId(Thread thread);
    static native void bindThread(long id);
    static native void loseLabel();

    static native long openStream(byte[] options);
    static native byte[] readStream(long handle, boolean wantsEvents);
    static native byte[] describe(long handle, int subject, long id);
    static native void endStream(long handle);
    static native void freeStream(long handle);
}
