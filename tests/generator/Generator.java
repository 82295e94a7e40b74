import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** Derives one program from a seed. Each program favours some rules and shuns others. */
final class Generator {
    private static final int SMALLEST_SIZE = 150, LARGEST_SIZE = 650;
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
        return derive(grammar.symbols.get("program"), Scope.EMPTY, random.nextInt(SMALLEST_SIZE, LARGEST_SIZE));
    }

    /** Applies the first rule all the way down. It may need variables that do not exist. */
    Tree simplest(Grammar.Symbol symbol) {
        Tree tree = new Tree(symbol.rules().get(0), random.nextInt(Integer.MAX_VALUE));
        for (Grammar.Part part : tree.rule.parts()) {
            if (part.role() == Grammar.Role.SYMBOL) tree.children.add(simplest(symbolOf(part)));
            if (part.role() == Grammar.Role.VARIABLE) tree.variables.add("");
        }
        return tree;
    }

    private Grammar.Symbol symbolOf(Grammar.Part part) {
        return grammar.symbols.get(part.word());
    }

    private Tree derive(Grammar.Symbol symbol, Scope scope, double size) {
        Tree tree = new Tree(choose(symbol, scope, size), treeCount++);
        double sizeOfShare = (size - 1) / Math.max(1, sharesOf(tree.rule));
        for (Grammar.Part part : tree.rule.parts()) {
            if (part.role() == Grammar.Role.SYMBOL) {
                Grammar.Symbol child = symbolOf(part);
                tree.children.add(derive(child, scope, child.share() * sizeOfShare));
            } else if (part.role() == Grammar.Role.VARIABLE) {
                List<String> names = scope.variables(part.word());
                // The lesser of two favours the newest.
                tree.variables.add(names.get(Math.min(random.nextInt(names.size()), random.nextInt(names.size()))));
            }
            scope = scope.after(part, tree);
        }
        return tree;
    }

    private int sharesOf(Grammar.Rule rule) {
        int sum = 0;
        for (Grammar.Part part : rule.parts()) {
            if (part.role() == Grammar.Role.SYMBOL) sum += symbolOf(part).share();
        }
        return sum;
    }

    /** With too little size left, only the first rule and those with no growing symbols apply. */
    private Grammar.Rule choose(Grammar.Symbol symbol, Scope scope, double size) {
        boolean isCramped = size < Math.max(1, symbol.share() * 0.3);
        Grammar.Rule chosen = symbol.rules().get(0);
        int total = 0;
        for (Grammar.Rule rule : symbol.rules()) {
            int weight = weights.computeIfAbsent(rule, key -> key.weight() * BIASES[random.nextInt(BIASES.length)]);
            boolean fits = !isCramped || rule == symbol.rules().get(0) || sharesOf(rule) == 0;
            if (weight == 0 || !fits || !applies(rule, scope)) continue;
            total += weight;
            if (random.nextInt(total) < weight) chosen = rule;
        }
        return chosen;
    }

    private static boolean applies(Grammar.Rule rule, Scope scope) {
        for (Grammar.Part part : rule.parts()) {
            boolean needsVariable = switch (part.role()) {
                case VARIABLE, NEEDS, USE -> true;
                default -> false;
            };
            if (needsVariable && scope.variables(part.word()).isEmpty()) return false;
        }
        return true;
    }
}
