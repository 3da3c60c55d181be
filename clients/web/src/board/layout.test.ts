import { expect, test } from "vitest";
import { layOut, overlapArea, PILE_LABEL_PX } from "./layout";

const PLACES = Array.from({ length: 28 }, (_, place) => place);

test("at any size the cards fit, every rank shows, and the piles touch no card", () => {
  for (let width = 320; width <= 2000; width += 41) {
    for (let height = 260; height <= 1300; height += 37) {
      const { boxOf } = layOut(width, height);
      const [stock, waste, apex] = [boxOf("stock"), boxOf("waste"), boxOf(0)];
      const piles = { ...stock, width: waste.x + waste.width - stock.x };
      const label = {
        ...piles,
        x: piles.x + 8,
        width: piles.width - 16,
        height: piles.height + PILE_LABEL_PX,
      };
      const misplaced = PLACES.map(boxOf).filter(
        (box) =>
          box.x < 0 ||
          box.y < 0 ||
          box.x + box.width > width ||
          box.y + box.height > height ||
          overlapArea(box, piles) + overlapArea(box, label) > 0,
      );
      expect(misplaced, `${width} by ${height}`).toEqual([]);
      expect((boxOf(1).y - apex.y) / apex.height).toBeGreaterThan(0.35);
    }
  }
});

test.each(["left", "right"] as const)(
  "with the stock at the %s, everything fits and no pile overlaps",
  (stockAt) => {
    for (let width = 320; width <= 2000; width += 41) {
      for (let height = 260; height <= 1300; height += 37) {
        const { boxOf, label } = layOut(width, height, stockAt);
        const beside = [boxOf("stock"), boxOf("waste"), { ...label, height: PILE_LABEL_PX - 6 }];
        const all = [...beside, ...PLACES.map(boxOf)];
        const misplaced = all.filter(
          (box) =>
            Math.min(box.x, box.y, width - box.x - box.width, height - box.y - box.height) <
              -0.01 || beside.some((other) => other !== box && overlapArea(box, other) > 0),
        );
        expect(misplaced, `${width} by ${height}`).toEqual([]);
        expect(boxOf("stock").x > width / 2).toBe(stockAt === "right");
      }
    }
  },
);
