/** One shape of escape in each method, on which the analyses differ. Each runs ROUNDS times. */
public class Shapes {
    static final int ROUNDS = 200_000;
    static final Object[] RECENT = new Object[64];
    static Object last;
    static long sum;

    static final class Cell {
        int number;

        Cell(int number) {
            this.number = number;
        }
    }

    record Pair(int left, int right) {}

    static class Start {
        static void now() {}
    }

    static void plain(int i) {
        sum += new Cell(i).number;
    }

    static void rare(int i) {
        Cell cell = new Cell(i);
        if (i % 100 == 0)
            last = cell;
    }

    static void merged(int i) {
        Cell cell = i % 2 == 0 ? new Cell(i) : new Cell(-i);
        sum += cell.number;
    }

    static void shortArray(int i) {
        int[] pair = {i, -i};
        sum += pair[1];
    }

    static void indexed(int i) {
        int[] pair = {i, -i};
        sum += pair[i & 1];
    }

    static void passed(int i) {
        read(new Cell(i));
    }

    static void read(Cell cell) {
        sum += cell.number;
    }

    static void returned(int i) {
        sum += make(i).number;
    }

    static Cell make(int i) {
        return new Cell(i);
    }

    static void kept(int i) {
        RECENT[i % RECENT.length] = new Cell(i);
    }

    static void pair(int i) {
        last = new Pair(i, i);
    }

    /** It escapes, and is dead all the same by the end of the method. */
    static void lent(int i) {
        last = new Cell(i);
        read((Cell) last);
        last = null;
    }

    static void ownLock(int i) {
        Cell cell = new Cell(i);
        synchronized (cell) {
            read(cell);
        }
    }

    static void sharedLock(int i) {
        Cell cell = new Cell(i);
        last = cell;
        synchronized (cell) {
            read(cell);
        }
    }

    static void dispatch(Comparable<String> text) {
        sum += text.compareTo("a"); // the dispatch
    }

    static void run() {
        for (int i = 0; i < ROUNDS; i++) {
            plain(i);
            rare(i);
            merged(i);
            shortArray(i);
            indexed(i);
            passed(i);
            returned(i);
            kept(i);
            pair(i);
            lent(i);
            ownLock(i);
            sharedLock(i);
            dispatch("b");
        }
    }

    public static void main(String[] arguments) {
        run();
        Start.now();
        run();
        System.out.println(sum);
    }
}
