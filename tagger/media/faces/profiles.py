"""The face models."""

from tagger.media.models import Model

_ZOO = "https://media.githubusercontent.com/media/opencv/opencv_zoo"

YUNET = Model(
    "face_detection_yunet_2023mar_int8bq.onnx",
    "opencv/face_detection_yunet/resolve/3cc26e7f1014a5ee5d74a42acee58bafc9d0a310"
    "/face_detection_yunet_2023mar_int8bq.onnx",
    122_489,
    "49f000ec501fef24739071fc7e68267d32209045b6822c0c72dce1da25726f10",
    f"{_ZOO}/fef972e9fd61c6b66f1ef9c1fb4f1ab37213dd4f"
    "/models/face_detection_yunet/face_detection_yunet_2023mar_blocked.onnx",
)
SFACE = Model(
    "face_recognition_sface_2021dec_int8bq.onnx",
    "opencv/face_recognition_sface/resolve/3d7082438a6e4551e840c9b2bb60b71e8da4b524"
    "/face_recognition_sface_2021dec_int8bq.onnx",
    10_667_852,
    "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
    f"{_ZOO}/1091fb94a6cb8c3647a23d5cf938abe25eb2dfeb"
    "/models/face_recognition_sface/face_recognition_sface_2021dec_int8bq.onnx",
    vector_length=128,
    calibration="recognition.json",
)
MODELS = (YUNET, SFACE)
