import numpy as np

Point = tuple[float, float]


class Selector:
    def __init__(self, image, tree):
        self.image, self.tree = image, tree

    def select(self, inside, outside, box):
        import cv2

        labels = self.tree.cut(self.tree.merges_at(0.6))
        labels = cv2.resize(labels, self.image.shape[1::-1], interpolation=cv2.INTER_NEAREST)
        chosen = {labels[int(y), int(x)] for x, y in inside} - {labels[int(y), int(x)] for x, y in outside}
        return np.isin(labels, list(chosen))
