"""Name the people in your photos, from the face and the occasion."""

import sys

if sys.platform == "win32":
    from tagger.windows import provide_cpp_runtime

    provide_cpp_runtime()
