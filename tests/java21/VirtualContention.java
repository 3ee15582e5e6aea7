/** Contention among virtual threads, which resume on any carrier. */
final class VirtualContention {
    private VirtualContention() {}

    public static void main(String[] args) throws InterruptedException {
        Contention.runAll(Thread.ofVirtual().factory());
    }
}
