// `make tune` rewrites the rows of the device that it runs on.
{"NVIDIA H100", Numbers::kFloat, Extent::kLarge, {128, 128, 16, 2, 2, 2}},
{"NVIDIA H100", Numbers::kFloat, Extent::kMiddle, {64, 128, 8, 2, 2, 2}},
{"NVIDIA H100", Numbers::kFloat, Extent::kFlat, {64, 256, 8, 1, 4, 2}},
{"NVIDIA H100", Numbers::kFloat, Extent::kTall, {256, 64, 8, 4, 1, 2}},
{"NVIDIA H100", Numbers::kDouble, Extent::kLarge, {128, 128, 8, 4, 2, 2}},
{"NVIDIA H100", Numbers::kDouble, Extent::kMiddle, {128, 128, 8, 4, 2, 2}},
{"NVIDIA H100", Numbers::kDouble, Extent::kFlat, {64, 128, 8, 2, 2, 2}},
{"NVIDIA H100", Numbers::kHalf, Extent::kFlat, {128, 128, 64, 2, 2, 1}},
