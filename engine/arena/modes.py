from engine.game import Mode

MODES: tuple[Mode, ...] = ()
