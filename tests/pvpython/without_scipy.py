import sys

from looking import DATA, finish, load, seen, simple, vertices

sys.modules["scipy"] = None
load()
model = simple.CapsuleModelReader(FileName=str(DATA / "model.h5"), Parameters=[0.07, 0.65], EndTime=12)
seen["model"] = vertices(model, 12.0)
seen["refused"] = vertices(simple.CapsuleSwitchingDMD(Input=model), 0.0)
finish()
