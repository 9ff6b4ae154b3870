"""How things look: the room, the table and the figure, as solids for the renderer."""

import cv2
import numpy as np

from .choreography import CORNERS, SCREW, Pose
from .drawing import COLUMNS, HEIGHT, ROWS, WIDTH, Array, Box, Capsule, Renderer, rotation, unit, vec

FINISHES = [(214, 160, 92), (244, 242, 238), (66, 54, 48)]  # Oak, white, black-brown.
SHIRTS = [(62, 122, 190), (196, 78, 66), (70, 148, 116), (226, 174, 62), (136, 104, 176), (52, 150, 166)]
RUGS = [(146, 158, 164), (150, 160, 142), (170, 160, 152), (134, 144, 164)]


def elbow(shoulder: Array, hand: Array, towards: Array, bone: float = 0.31) -> Array:
    """Two-bone IK with equal bones: the elbow lies on a circle, at the point nearest to `towards`."""
    reach = hand - shoulder
    bend = unit(towards - unit(reach) * (towards @ unit(reach)))
    return np.asarray(shoulder + reach / 2 + bend * np.sqrt(max(bone**2 - reach @ reach / 4, 0)))


class Scene:
    """One take's colours, camera and light, which draw each of its poses."""

    def __init__(self, rng: np.random.Generator, seed: int) -> None:
        self.wood = vec(*FINISHES[seed % len(FINISHES)])  # In turn, so that any three seeds in a row show them all.
        self.shirt, rug = (vec(*each[rng.integers(len(each))]) for each in (SHIRTS, RUGS))
        self.skin = vec(240, 192, 160) * rng.uniform(0.75, 1)
        self.hair = vec(92, 64, 44) * rng.uniform(0.5, 1.3)
        self.trousers = vec(62, 74, 102) * rng.uniform(0.8, 1.2)
        target = vec(0.14, 0.15, 0.46) + rng.uniform(-0.015, 0.015, 3)
        orbit = rotation(2, rng.uniform(0.42, 0.56)) @ rotation(0, -rng.uniform(0.46, 0.53))
        light = unit(vec(rng.uniform(-0.7, -0.2), rng.uniform(-0.7, -0.4), 1))
        tint = rng.uniform(0.95, 1.02) * (1 + rng.uniform(-0.02, 0.03) * vec(1, 0, -1))
        self.renderer = Renderer(target + orbit @ vec(0, -3.2, 0), target, rng.uniform(730, 750), light, tint)
        self.floor = self.paint_floor(rng, rug)

    def paint_floor(self, rng: np.random.Generator, rug: Array) -> Array:
        """Boards and a rug, on a 10 m square at 5 mm a texel. The camera is fixed, so this is done once."""
        size = 2000
        texture, tone = np.empty((size, size, 3), np.float32), vec(212, 182, 146) * rng.uniform(0.8, 1.06)
        for row in range(0, size, 28):
            for column in range(-int(rng.integers(240)), size, 240):
                board = ((column, row), (column + 240, row + 28))
                cv2.rectangle(texture, *board, (tone * rng.uniform(0.93, 1.05)).tolist(), -1)
                cv2.rectangle(texture, *board, (tone * 0.75).tolist(), 1)
        texture *= cv2.resize(rng.normal(1, 0.025, (size // 2, size // 40)).astype(np.float32), (size, size))[..., None]
        for inset, gain in ((0, 0.82), (3, 1), (14, 1.18), (20, 1)):
            texture[870 + inset : 1240 - inset, 820 + inset : 1230 - inset] = rug * gain
        texture[870:1240, 820:1230] *= rng.normal(1, 0.025, (370, 410, 1))
        renderer = self.renderer
        to_screen = renderer.lens @ np.column_stack([vec(0.005, 0, 0), vec(0, 0.005, 0), vec(-5, -5, 0) - renderer.eye])
        to_screen[:2] *= 3  # Oversampled, or the far boards would break up into moire.
        large = cv2.warpPerspective(texture, to_screen, (WIDTH * 3, HEIGHT * 3), borderMode=cv2.BORDER_REFLECT)
        vignette = 1.04 - 0.55 * ((COLUMNS / WIDTH - 0.5) ** 2 + (ROWS / HEIGHT - 0.5) ** 2)
        floor = cv2.resize(large, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA) * vignette[..., None]
        return np.asarray(floor * renderer.tint, np.float32)

    def table(self, pose: Pose) -> list[Box | Capsule]:
        centre, flip = vec(0, 0, pose["table"][0]), rotation(0, pose["table"][1])
        solids: list[Box | Capsule] = [Box(centre, flip, vec(0.275, 0.275, 0.025), self.wood)]
        for corner in CORNERS:
            hole = centre + flip @ (corner + vec(0, 0, 0.022))
            solids.append(Capsule(hole, hole, (0.008, 0.008), vec(40, 34, 30)))
        for i in range(4):
            leg = pose[f"leg{i}"]
            middle, axes = leg[:3], rotation(2, leg[3]) @ rotation(0, leg[4]) @ rotation(2, leg[5])
            if i < pose["fitted"][0]:
                middle, axes = centre + flip @ (middle - (0, 0, 0.025)), flip @ axes
            else:
                foot = middle - axes[:, 2] * 0.2
                solids.append(Capsule(foot, foot - axes[:, 2] * SCREW, (0.006, 0.005), vec(200, 204, 212)))
            solids.append(Box(middle, axes, vec(0.025, 0.025, 0.2), self.wood))
        return solids

    def figure(self, pose: Pose) -> list[Capsule]:
        x, y, heading, rise, lean = pose["body"]
        knees, turn, thigh = vec(x, y, 0.06), rotation(2, heading), 0.5 + rise * 0.95
        hip = knees + turn @ vec(0, np.cos(thigh), np.sin(thigh)) * 0.39
        side, back, up = (turn @ rotation(0, lean)).T
        neck = hip + up * 0.47
        head = neck + unit(up + vec(0, 0, 0.6)) * 0.165
        face = unit(unit(pose["gaze"] - head) + turn @ vec(0, -1, 0.15))
        ear = unit(np.cross(vec(0, 0, 1), face))
        crown = np.cross(face, ear)
        hair = head + crown * 0.03 - face * 0.018
        solids = [
            Capsule(hip - side * 0.06, hip + side * 0.06, (0.105, 0.105), self.trousers),
            Capsule(hip + up * 0.13, neck - up * 0.11, (0.128, 0.138), self.shirt),
            Capsule(neck - up * 0.04 - side * 0.135, neck - up * 0.04 + side * 0.135, (0.064, 0.064), self.shirt),
            Capsule(neck, head, (0.044, 0.04), self.skin),
            Capsule(head, head - crown * 0.04 + face * 0.014, (0.086, 0.072), self.skin),
            Capsule(hair, hair - face * 0.008, (0.088, 0.088), self.hair),
            Capsule(head + face * 0.078 - crown * 0.01, head + face * 0.09 - crown * 0.03, (0.01, 0.013), self.skin),
        ]
        for sign, hand in ((1, pose["left"]), (-1, pose["right"])):
            out, flat = side * sign, turn[:, 1]
            knee, shoulder = knees + out * 0.11, neck - up * 0.045 + out * 0.165
            ankle, eye = knee + flat * 0.37 - out * 0.03, head + face * 0.076 + ear * sign * 0.03 - crown * 0.004
            joint = elbow(shoulder, hand, out * 0.65 + back * 0.2 + flat * 0.6 - vec(0, 0, 0.3))
            reach = unit(hand - joint)
            wrist, thumb = hand - reach * 0.05, hand + reach * 0.01 - out * 0.035 + vec(0, 0, 0.015)
            if unit(eye - head) @ unit(self.renderer.eye - head) > 0.2:  # Else it would stick out of the profile.
                solids.append(Capsule(eye, eye, (0.009, 0.009), vec(44, 36, 34)))
            solids += [
                Capsule(hip + out * 0.075, knee, (0.088, 0.062), self.trousers),
                Capsule(knee, ankle, (0.06, 0.044), self.trousers),
                Capsule(ankle + flat * 0.03, ankle + flat * 0.15 - (0, 0, 0.025), (0.044, 0.032), vec(228, 226, 220)),
                Capsule(shoulder, joint, (0.056, 0.044), self.shirt),
                Capsule(joint, wrist, (0.038, 0.025), self.skin),
                Capsule(hand - reach * 0.02, hand + reach * 0.025, (0.034, 0.029), self.skin),
                Capsule(wrist, thumb, (0.017, 0.012), self.skin),
            ]
        return solids

    def draw(self, pose: Pose) -> Array:
        return self.renderer.draw(self.floor, [*self.table(pose), *self.figure(pose)])
