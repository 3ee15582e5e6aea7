/** Recurses along a new random path each time, so that no two of its stacks are alike. */
final class Wanderer {
    private static final int DEPTH = 600;
    private static long seed = 1;

    private Wanderer() {}

    private static void wander(int depth) {
        seed = seed * 6364136223846793005L + 1442695040888963407L;
        if (depth == 0) {
            Spin.steps(20_000);
        } else if (seed < 0) {
            wander(depth - 1);
        } else {
            stray(depth - 1);
        }
    }

    private static void stray(int depth) {
        wander(depth);
    }

    public static void main(String[] args) {
        System.out.println("ready");
        while (true) {
            wander(DEPTH);
        }
    }
}
