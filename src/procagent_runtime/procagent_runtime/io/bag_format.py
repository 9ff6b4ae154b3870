"""The version mark in the custom data of a rosbag that ProcAgent wrote, shared by its writer and its reader."""

BAG_FORMAT_KEY, BAG_FORMAT = "procagent_format", 1
