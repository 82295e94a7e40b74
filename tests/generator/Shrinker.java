import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Makes a failing program small. An edit replaces a subtree by the simplest of its symbol, or by a
 * subtree of the same symbol within it. Many edits are tried in one batch, and then combined.
 */
final class Shrinker {
    private static final int BATCH_SIZE = 24;

    private final Generator generator;
    private final List<String> vm;

    Shrinker(Grammar grammar, List<String> vm) {
        generator = new Generator(grammar, 0);
        this.vm = vm;
    }

    Tree shrink(Tree program) throws IOException, InterruptedException {
        // Edits that were refused once are passed over, until nothing else helps.
        int position = 0;
        boolean hasShrunk = false;
        while (true) {
            List<Map<Tree, Tree>> edits = editsOf(program);
            if (position >= edits.size()) {
                if (!hasShrunk) return program;
                position = 0;
                hasShrunk = false;
                continue;
            }
            List<Map<Tree, Tree>> tried = edits.subList(position, Math.min(edits.size(), position + BATCH_SIZE));
            List<Map<Tree, Tree>> kept = stillFailing(program, tried);
            position += tried.size() - kept.size();
            if (kept.isEmpty()) continue;
            List<Map<Tree, Tree>> combined = stillFailing(program, combinations(kept));
            if (combined.isEmpty()) continue;
            program = program.with(combined.get(0));
            hasShrunk = true;
        }
    }

    /** Those that leave a valid program, nearest to the root first. */
    private List<Map<Tree, Tree>> editsOf(Tree program) {
        List<Map<Tree, Tree>> edits = new ArrayList<>();
        for (Tree tree : program.descendants()) {
            List<Tree> replacements = new ArrayList<>();
            Tree simplest = generator.simplest(tree.rule.symbol());
            if (simplest.descendants().size() < tree.descendants().size()) replacements.add(simplest);
            addNearest(tree, tree.rule.symbol(), replacements);
            for (Tree replacement : replacements) {
                Map<Tree, Tree> edit = Map.of(tree, replacement);
                if (program.with(edit).source("") != null) edits.add(edit);
            }
        }
        return edits;
    }

    private static void addNearest(Tree tree, Grammar.Symbol symbol, List<Tree> found) {
        for (Tree child : tree.children) {
            if (child.rule.symbol() == symbol) found.add(child);
            else addNearest(child, symbol, found);
        }
    }

    /** All of the edits together, then the first half, and so on down to the first alone. */
    private static List<Map<Tree, Tree>> combinations(List<Map<Tree, Tree>> edits) {
        List<Map<Tree, Tree>> combinations = new ArrayList<>();
        for (int count = edits.size(); count > 0; count /= 2) {
            Map<Tree, Tree> combination = new HashMap<>();
            for (Map<Tree, Tree> edit : edits.subList(0, count)) edit.forEach(combination::putIfAbsent);
            combinations.add(combination);
        }
        return combinations;
    }

    private List<Map<Tree, Tree>> stillFailing(Tree program, List<Map<Tree, Tree>> edits)
            throws IOException, InterruptedException {
        Map<String, String> sources = new LinkedHashMap<>();
        Map<String, Map<Tree, Tree>> editsByName = new HashMap<>();
        for (Map<Tree, Tree> edit : edits) {
            String name = "Candidate" + sources.size();
            String source = program.with(edit).source(name);
            if (source == null) continue;
            sources.put(name, source);
            editsByName.put(name, edit);
        }
        List<Map<Tree, Tree>> failing = new ArrayList<>();
        try (Batch batch = new Batch(sources)) {
            batch.run(vm, BATCH_SIZE).forEach((name, outcome) -> {
                if (batch.isWrong(name, outcome)) failing.add(editsByName.get(name));
            });
        }
        return failing;
    }
}
