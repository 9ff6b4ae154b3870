# What the capture node is doing. Latched; a reader with a deeper queue hears of every packet.

uint8 LOADING=0
uint8 WAITING=1    # for "start capture"
uint8 RECORDING=2
uint8 status

string packet   # the folder that is being written or, when WAITING, the last one; on the capture node's host
string problem  # why that last one is incomplete, or holds nothing; otherwise empty
