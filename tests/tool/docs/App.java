import com.acme.Shop;

/** A run of the shop that ends by itself. */
public final class App {
    private App() {}

    public static void main(String[] args) {
        Shop.open(Integer.getInteger("orders", 6));
    }
}
