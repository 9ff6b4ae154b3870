rosbag2_bagfile_information:
  compression_format: ''
  compression_mode: ''
  custom_data:
    procagent_format: '1'
  duration:
    nanoseconds: 15334407071
  files:
  - duration:
      nanoseconds: 15334407071
    message_count: 186
    path: recorded.mcap
    starting_time:
      nanoseconds_since_epoch: 1798723735062714613
  message_count: 186
  relative_file_paths:
  - recorded.mcap
  ros_distro: rosbags
  starting_time:
    nanoseconds_since_epoch: 1798723735062714613
  storage_identifier: mcap
  topics_with_message_count:
  - message_count: 36
    topic_metadata:
      name: /camera/image
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 2\n  durability: 2\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1"
      serialization_format: cdr
      type: sensor_msgs/msg/Image
      type_description_hash: 
        RIHS01_d31d41a9a4c4bc8eae9be757b0beed306564f7526c88ea6a4588fb9582527d47
  - message_count: 3
    topic_metadata:
      name: /camera/status
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 1\n  durability: 1\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1"
      serialization_format: cdr
      type: procagent_msgs/msg/CameraStatus
      type_description_hash: 
        RIHS01_b70bb194cec521a8eef510379bbaf2a3e857f35637040b9a528264fa40f725c1
  - message_count: 12
    topic_metadata:
      name: /proposer/candidates
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 200\n  durability: 2\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1"
      serialization_format: cdr
      type: procagent_msgs/msg/Candidates
      type_description_hash: 
        RIHS01_6bf093d9b487df2c65902da55d6bc5008e2708aadac17cf25033a06d1ee0ac84
  - message_count: 2
    topic_metadata:
      name: /proposer/status
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 1\n  durability: 1\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1"
      serialization_format: cdr
      type: procagent_msgs/msg/ProposerStatus
      type_description_hash: 
        RIHS01_b95c577e8bef39db9ca62b7b48d535704fd0e5a9779214f45932688dc9283832
  - message_count: 0
    topic_metadata:
      name: /verifier/verdicts
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 200\n  durability: 2\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1"
      serialization_format: cdr
      type: procagent_msgs/msg/Verdict
      type_description_hash: 
        RIHS01_212dc5eb2c347090afe368485c498eddc0de216d2e030e90f80415aaf98c9451
  - message_count: 0
    topic_metadata:
      name: /verifier/readings
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 200\n  durability: 2\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1"
      serialization_format: cdr
      type: procagent_msgs/msg/Reading
      type_description_hash: 
        RIHS01_d6cccae9f5c857e7eca7cfdb04eda6d7ee5d9de934b0b4c15955a28e1e0b09c0
  - message_count: 1
    topic_metadata:
      name: /task/procedure
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 1\n  durability: 1\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1"
      serialization_format: cdr
      type: procagent_msgs/msg/Procedure
      type_description_hash: 
        RIHS01_33ccf69be14a9076b83b6ee0a09f4b9ed6edc94565026e725d0792fa00004db6
  - message_count: 5
    topic_metadata:
      name: /task/state
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 1\n  durability: 1\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1"
      serialization_format: cdr
      type: procagent_msgs/msg/TaskState
      type_description_hash: 
        RIHS01_0ecb906c9ed9b457bfec63e38fbd9b6df30efba5a615869fce04c8e34f13e25f
  - message_count: 3
    topic_metadata:
      name: /task/events
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 200\n  durability: 2\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1"
      serialization_format: cdr
      type: procagent_msgs/msg/TaskEvent
      type_description_hash: 
        RIHS01_73fc5f5362047c10afac3af738c9faa6df08d1c99fb6db886f5b4b1df5702f4b
  - message_count: 0
    topic_metadata:
      name: /dialogue/utterance
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 200\n  durability: 2\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1"
      serialization_format: cdr
      type: procagent_msgs/msg/Utterance
      type_description_hash: 
        RIHS01_a7a75771bf664420fdc776b6939b2d27d5c403c7358063c511ce68b683f20f4f
  - message_count: 2
    topic_metadata:
      name: /dialogue/speech
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 50\n  durability: 1\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1"
      serialization_format: cdr
      type: procagent_msgs/msg/Speech
      type_description_hash: 
        RIHS01_837b1cc6f5223e4430ee7c9563a4755984677b9ffd5e2cdb13b1e04fd0f8d016
  - message_count: 1
    topic_metadata:
      name: /dialogue/retractions
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 200\n  durability: 2\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1"
      serialization_format: cdr
      type: procagent_msgs/msg/Retraction
      type_description_hash: 
        RIHS01_0fbf73224f4fb8a173281682113f643e7e84610f7390810af1cf7aaddb5861f4
  - message_count: 0
    topic_metadata:
      name: /dialogue/turns
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 200\n  durability: 2\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1"
      serialization_format: cdr
      type: procagent_msgs/msg/Turn
      type_description_hash: 
        RIHS01_9590cbf9466631fd517c1a33af6bf39f351ccb3a4aaa44b6770cead16fe39329
  - message_count: 0
    topic_metadata:
      name: /participant/left
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 200\n  durability: 2\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1"
      serialization_format: cdr
      type: std_msgs/msg/Empty
      type_description_hash: 
        RIHS01_20b625256f32d5dbc0d04fee44f43c41e51c70d3502f84b4a08e7a9c26a96312
  - message_count: 0
    topic_metadata:
      name: /capture/status
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 50\n  durability: 1\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1"
      serialization_format: cdr
      type: procagent_msgs/msg/CaptureStatus
      type_description_hash: 
        RIHS01_0ef68e90bfde0b2d7902338a6c0a085e4b9ee6306039c441ca8a9e7643845cfd
  - message_count: 0
    topic_metadata:
      name: /listener/status
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 1\n  durability: 1\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1"
      serialization_format: cdr
      type: procagent_msgs/msg/ListenerStatus
      type_description_hash: 
        RIHS01_3e3300f44bf288878dfe8cab8cf2bab17d3d04290969a84a3f0cf1bfe4c816aa
  - message_count: 0
    topic_metadata:
      name: /speaker/status
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 1\n  durability: 1\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1"
      serialization_format: cdr
      type: procagent_msgs/msg/SpeakerStatus
      type_description_hash: 
        RIHS01_934c26c4a168a2c8cf2d25556e63b8658c9f12c867ff6226f0b0a3a5bb7fc3ff
  - message_count: 4
    topic_metadata:
      name: /viewer/graph
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 1\n  durability: 1\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1"
      serialization_format: cdr
      type: visualization_msgs/msg/MarkerArray
      type_description_hash: 
        RIHS01_86cb8800b6fb05b5eff1abd7a56f62a5641d3ae9a1c29e78e67e704f1d067dcf
  - message_count: 117
    topic_metadata:
      name: /diagnostics
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 200\n  durability: 2\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1"
      serialization_format: cdr
      type: diagnostic_msgs/msg/DiagnosticArray
      type_description_hash: 
        RIHS01_5a8a36efb05fb25070fa0fb3810290c0e6cd4862b54a8fb975a1ee8dc55a333e
  version: 8
