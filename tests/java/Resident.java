/**
 * A service to attach to. It prints "ready", then works until it is ended. "idle" makes it sleep
 * instead; "exit MILLIS" and "halt MILLIS" make it end itself.
 */
final class Resident {
    private Resident() {}

    static void serve(int depth) {
        if (depth > 0) {
            serve(depth - 1);
        } else {
            Spin.steps(100_000);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        String mode = args.length > 0 ? args[0] : "work";
        if (!mode.equals("idle")) {
            Spin.start(
                    "worker",
                    () -> {
                        while (true) {
                            serve(20);
                        }
                    });
        }
        System.out.println("ready");
        Thread.sleep(args.length > 1 ? Long.parseLong(args[1]) : 300_000);
        if (mode.equals("halt")) {
            Runtime.getRuntime().halt(0);
        }
        System.exit(0);
    }
}
