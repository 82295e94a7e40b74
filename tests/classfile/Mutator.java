import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Damages a well-formed class file a little, in a part chosen so that every check gets its turn. */
final class Mutator {
    private record Region(int start, int length) {}

    private final ByteBuffer file;
    private final Random random;
    private final List<Region> poolEntries = new ArrayList<>(), headers = new ArrayList<>(),
            instructions = new ArrayList<>(), stackMaps = new ArrayList<>(), attributes = new ArrayList<>();
    private String[] texts;

    private Mutator(byte[] bytes, Random random) {
        this.file = ByteBuffer.wrap(bytes);
        this.random = random;
    }

    static byte[] mutate(byte[] original, Random random) {
        byte[] bytes = original.clone();
        Mutator mutator = new Mutator(bytes, random);
        mutator.findRegions();
        mutator.damage();
        return bytes;
    }

    private void damage() {
        if (random.nextInt(8) == 0) {
            file.putShort(6, (short) (44 + random.nextInt(19))); // Any version, or one just outside.
            if (random.nextBoolean()) return;
        }
        List<Region> regions = pick(List.of(poolEntries, headers, attributes, stackMaps, instructions, instructions));
        if (regions.isEmpty()) regions = headers;
        Region region = pick(regions);
        int at = anyByteOf(region), old = file.get(at);
        file.put(at, (byte) switch (random.nextInt(5)) {
            case 0 -> random.nextInt(256);
            case 1 -> old + 1;
            case 2 -> old - 1;
            case 3 -> old ^ 1 << random.nextInt(8);
            default -> file.get(anyByteOf(pick(regions)));
        });
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private int anyByteOf(Region region) {
        return region.start + random.nextInt(region.length);
    }

    private int takeCount() {
        return file.getChar();
    }

    private void takeRegion(List<Region> kind, int length) {
        if (length > 0) kind.add(new Region(file.position(), length));
        file.position(file.position() + length);
    }

    private void findRegions() {
        file.position(8);
        takePool();
        takeRegion(headers, 6);
        takeRegion(headers, 2 * takeCount());
        for (int fieldsThenMethods = 0; fieldsThenMethods < 2; fieldsThenMethods++)
            for (int count = takeCount(); count > 0; count--) {
                takeRegion(headers, 6);
                takeAttributes();
            }
        takeAttributes();
    }

    private void takePool() {
        texts = new String[takeCount()];
        for (int index = 1; index < texts.length; index++) {
            int at = file.position(), tag = file.get(at);
            if (tag == 1) texts[index] = new String(file.array(), at + 3, file.getChar(at + 1), ISO_8859_1);
            if (tag == 5 || tag == 6) index++;
            takeRegion(poolEntries, switch (tag) {
                case 1 -> 3 + texts[index].length();
                case 5, 6 -> 9;
                case 7, 8, 16 -> 3;
                case 15 -> 4;
                default -> 5;
            });
        }
    }

    private void takeAttributes() {
        for (int count = takeCount(); count > 0; count--) {
            attributes.add(new Region(file.position(), 6));
            String name = texts[takeCount()];
            int length = file.getInt();
            if (!name.equals("Code")) {
                takeRegion(name.equals("StackMapTable") ? stackMaps : attributes, length);
                continue;
            }
            takeRegion(headers, 4);
            takeRegion(instructions, file.getInt());
            takeRegion(stackMaps, 8 * takeCount());
            takeAttributes();
        }
    }
}
