"""Each argument names a part, which gives one object its value in each frame."""
import locale
import math
import os
import random
import sys
import threading
import time

NAMES = ["archer", "knight", "mage", "monk", "rogue", "scout", "smith", "thief"]


class Unit:
    def __init__(self, number):
        self.number = number


def in_threads(count, work):
    threads = [threading.Thread(target=work, args=(i,)) for i in range(count)]
    for t in threads:
        t.start()
    for t in threads:
        t.join()


def roll_dice(frame):
    time.monotonic()
    if frame == 0:
        random.seed(int(time.time()))  # the clock that matters
    return random.random()


def arrival(frame):
    arrived = []

    def load(i):
        time.sleep(0.001)
        arrived.append(i)

    in_threads(3, load)
    return arrived


def time_budget(frame):
    in_threads(2, lambda i: None)
    began, steps = time.monotonic(), 0
    while time.monotonic() - began < 0.002:
        steps += 1
    return steps


def own_slots(frame):
    slots = [0] * 3

    def load(i):
        time.sleep(0.001)
        slots[i] = i * frame

    in_threads(3, load)
    return slots


def unset(frame):
    import ctypes

    malloc = ctypes.CDLL(None).malloc
    malloc.restype = ctypes.POINTER(ctypes.c_int)
    return malloc(64)[8]


def parse(frame):
    locale.setlocale(locale.LC_ALL, "")
    return locale.atof("1.250")


def paced(frame):
    began = time.perf_counter()
    time.sleep(0.002)
    print(1 / (time.perf_counter() - began), "frames a second", file=sys.stderr)
    return frame


def child(frame):
    import subprocess

    return subprocess.run(["expr", str(frame), "+", "1"], capture_output=True, timeout=60).stdout.strip().decode()


PARTS = {
    # With a cause.
    "dice": roll_dice,
    "unseeded": lambda frame: random.random(),
    "string_set": lambda frame: list(set(NAMES)),
    "pid": lambda frame: os.getpid() % 97,
    "identity": lambda frame: id(Unit(frame)) % 1021,
    "unset": unset,
    "arrival": arrival,
    "rare_arrival": lambda frame: frame == 6 and arrival(frame),
    "time_budget": time_budget,
    "chunks": lambda frame: sum(sum(1 / (i + 1) for i in range(c, 999 + frame, os.cpu_count())) for c in range(os.cpu_count())),
    "sines": lambda frame: hash(tuple(math.sin(frame + i * 0.37) for i in range(3000))),
    "listing": lambda frame: os.listdir("levels"),
    "local_hour": lambda frame: time.localtime(1700000000).tm_hour,
    "parse": parse,
    # Correct.
    "compute": lambda frame: sum(i * i % 7 for i in range(700000)),
    "seeded": lambda frame: random.Random(frame).random(),
    "sorted_set": lambda frame: sorted(set(NAMES)),
    "dictionary": lambda frame: [unit.number for unit in {Unit(i): i for i in range(9)}],
    "sorted_listing": lambda frame: sorted(os.listdir("levels")),
    "own_slots": own_slots,
    "paced": paced,
    "child": child,
}

for frame in range(12):
    for name in sys.argv[1:]:
        print('{"frame":%d,"object":"%s","value":"v%s"}' % (frame, name, PARTS[name](frame)))
