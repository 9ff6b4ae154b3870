# What is wrong with the camera. Each is a clause that an outage notice or a refusal is built round.
absent: "no picture is coming from the camera"
black: "the camera's picture is black"
frozen: "the camera's picture has frozen"
unreadable: "the camera's frames cannot be read"
