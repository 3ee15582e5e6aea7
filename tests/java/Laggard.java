/** A system class loader that holds up the JVM's start. */
public final class Laggard extends ClassLoader {
    public Laggard(ClassLoader parent) throws InterruptedException {
        super(parent);
        System.out.println("lagging");
        Thread.sleep(400);
    }
}
