"""Matches random dots in which a square stands out, by both methods, and measures its depth."""

import lockstep as lk
import numpy as np

FAR, NEAR = 3, 12

dots = np.random.default_rng(1).integers(0, 256, (240, 320 + NEAR, 3), np.uint8)
left, right = dots[:, :320], dots[:, FAR : 320 + FAR].copy()
right[80:160, 100:200] = dots[80:160, 100 + NEAR : 200 + NEAR]

disparity = lk.stereo(left, right, disparities=16, fill=True)
print(f"wall {disparity[20, 160]:.0f}, square {disparity[120, 160]:.0f}")

# Semi-global matching leaves fewer holes on plain surfaces. Either method can say how sure it is.
disparity, confidence = lk.stereo(left, right, method="sgm", disparities=16, confidence=True)
sure = np.where(confidence > 0.5, disparity, np.nan)

# With the cameras' geometry, or calib="calib.txt", disparities become metres.
depth = lk.depth(sure, focal=300, baseline=0.1, doffs=3)
print(f"wall at {np.nanmedian(depth[:80]):.1f} m, square at {depth[120, 160]:.1f} m")

# A plan keeps its device, and takes batches too: here the pair, and the same upside down.
plan = lk.StereoPlan(left, disparities=16, fill=True, runs=2)
both = plan(np.stack([left, left[::-1]]), np.stack([right, right[::-1]]))
print(f"{both.shape} on {plan.device}, with window {plan.options['window']}")
