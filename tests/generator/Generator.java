import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** Derives one program from a seed. Each program favours some rules and shuns others. */
final class Generator {
    private static final int SMALLEST_SIZE = 40, LARGEST_SIZE = 260;
    /** Symbols up to this share are expressions and simple statements. */
    private static final int SMALL_SHARE = 12;
    private static final int STEADY_WEIGHT = 16;
    private static final int[] BIASES = {0, 1, 2, 2, 2, 2, 4, 10};

    private final Grammar grammar;
    private final SplittableRandom random;
    private final Map<Grammar.Rule, Integer> weights = new IdentityHashMap<>();
    private int treeCount;

    Generator(Grammar grammar, long seed) {
        this.grammar = grammar;
        random = new SplittableRandom(seed);
    }

    Tree program() {
        return derive(grammar.symbols.get("members"), Scope.EMPTY, random.nextInt(SMALLEST_SIZE, LARGEST_SIZE));
    }

    /** Applies the first rule all the way down. It may need variables that do not exist. */
    Tree simplest(Grammar.Symbol symbol) {
        Tree tree = new Tree(symbol.rules().get(0), random.nextInt(Integer.MAX_VALUE));
        for (Grammar.Part part : tree.rule.parts()) {
            if (part.role() == Grammar.Role.SYMBOL) tree.children.add(simplest(symbolOf(part)));
            if (part.isVariable()) tree.variables.add("");
        }
        return tree;
    }

    private Grammar.Symbol symbolOf(Grammar.Part part) {
        return grammar.symbols.get(part.word());
    }

    private Tree derive(Grammar.Symbol symbol, Scope scope, double size) {
        Tree tree = new Tree(choose(symbol, scope, size), treeCount++);
        int fixedShares = fixedSharesOf(tree.rule);
        int otherShares = sharesOf(tree.rule, Integer.MAX_VALUE) - fixedShares;
        double sizeOfShare = (size - 1 - fixedShares) / Math.max(1, otherShares);
        for (Grammar.Part part : tree.rule.parts()) {
            if (part.role() == Grammar.Role.SYMBOL) {
                Grammar.Symbol child = symbolOf(part);
                boolean isFixed = isLarge(symbol) && !isLarge(child);
                tree.children.add(derive(child, scope, child.share() * (isFixed ? random.nextDouble(2) : sizeOfShare)));
            } else if (part.isVariable()) {
                List<String> names = scope.variables(part.word());
                // The lesser of two favours the newest.
                int index = Math.min(random.nextInt(names.size()), random.nextInt(names.size()));
                tree.variables.add(names.get(part.role() == Grammar.Role.NEWEST ? 0 : index));
            }
            scope = scope.after(part, tree);
        }
        return tree;
    }

    private static boolean isLarge(Grammar.Symbol symbol) {
        return symbol.share() > SMALL_SHARE || symbol.share() == 0;
    }

    /** In a large symbol, the small ones get the same size at any depth, and the others the rest. */
    private int fixedSharesOf(Grammar.Rule rule) {
        return isLarge(rule.symbol()) ? sharesOf(rule, SMALL_SHARE) : 0;
    }

    private int sharesOf(Grammar.Rule rule, int largest) {
        int sum = 0;
        for (Grammar.Part part : rule.parts()) {
            if (part.role() == Grammar.Role.SYMBOL && symbolOf(part).share() <= largest) sum += symbolOf(part).share();
        }
        return sum;
    }

    /** With too little size left, only the first rule and those with no growing symbols apply. */
    private Grammar.Rule choose(Grammar.Symbol symbol, Scope scope, double size) {
        boolean isCramped = symbol.share() > 0 && size < (isLarge(symbol) ? 0 : 1);
        Grammar.Rule chosen = symbol.rules().get(0);
        int total = 0;
        for (Grammar.Rule rule : symbol.rules()) {
            int weight = weights.computeIfAbsent(rule, key -> biased(key.weight()));
            boolean fits = !isCramped || rule == symbol.rules().get(0)
                    || sharesOf(rule, Integer.MAX_VALUE) == fixedSharesOf(rule);
            if (weight == 0 || !fits || !applies(rule, scope)) continue;
            total += weight;
            if (random.nextInt(total) < weight) chosen = rule;
        }
        return chosen;
    }

    /** The heaviest rules carry the structure of every program. */
    private int biased(int weight) {
        return weight * (weight >= STEADY_WEIGHT ? 2 : BIASES[random.nextInt(BIASES.length)]);
    }

    private static boolean applies(Grammar.Rule rule, Scope scope) {
        for (Grammar.Part part : rule.parts()) {
            boolean needsVariable = switch (part.role()) {
                case VARIABLE, NEWEST, NEEDS, USE -> true;
                default -> false;
            };
            if (needsVariable && scope.variables(part.word()).isEmpty()) return false;
        }
        return true;
    }
}
