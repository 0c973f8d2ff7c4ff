"""What every stage shares: records, config, storage, the network and text."""

import gc

# Starting up and holding records by the thousand make many objects and few cycles. At Python's default, the
# search for those takes a tenth of a cold start or of a large command.
gc.set_threshold(50_000)
