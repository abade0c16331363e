"""Lee & Kim's networks in PyTorch: prints, as CSV, the CPU time of one network's training step.

A test needs 16 networks. They are tried one at a time and side by side, and the quicker counts.
"""

import time
from collections.abc import Callable
from itertools import pairwise

import torch
from torch import Tensor, nn

SUBJECTS, TAPS, CHANNELS = 30, 200, 16


class Stacks(nn.Module):
    """Independent stacks of dense layers, on tensors of [network][subject][node]."""

    def __init__(self, networks: int, sizes: list[int], keep: float, linear: bool) -> None:
        super().__init__()
        self.keep, self.linear = keep, linear
        self.weights = nn.ParameterList(
            torch.randn(networks, rows, columns) / rows**0.5 for rows, columns in pairwise(sizes))
        self.biases = nn.ParameterList(torch.zeros(networks, 1, size) for size in sizes[1:])

    def forward(self, values: Tensor) -> Tensor:
        *hidden, (last_weights, last_biases) = zip(self.weights, self.biases, strict=True)
        for weights, biases in hidden:
            values = torch.baddbmm(biases, values, weights).relu_()
            # Quicker on a CPU than PyTorch's own dropout.
            values = values * torch.rand_like(values).lt_(self.keep).div_(self.keep)
        values = torch.baddbmm(last_biases, values, last_weights)
        return values if self.linear else values.relu_()


class Dnn(nn.Module):
    def __init__(self, networks: int) -> None:
        super().__init__()
        self.inputs = torch.rand(networks, SUBJECTS, 37)
        self.head = Stacks(networks, [37, 64, 64, 64, 64, 64, TAPS], 0.9, linear=True)

    def forward(self) -> Tensor:
        return self.head.forward(self.inputs)


class CnnDnn(nn.Module):
    def __init__(self, networks: int) -> None:
        super().__init__()
        self.inputs = torch.rand(networks, SUBJECTS, 17)
        self.pictures = torch.rand(SUBJECTS, networks, 32, 32).to(memory_format=torch.channels_last)
        layers: list[nn.Module] = []
        for channels in (1, CHANNELS):
            layers += [nn.Conv2d(networks * channels, networks * CHANNELS, 3, padding=1,
                                 groups=networks), nn.MaxPool2d(2), nn.ReLU(inplace=True)]
        self.convolutions = nn.Sequential(*layers)
        for parameter in self.convolutions.parameters():
            if parameter.dim() == 4:
                parameter.data = parameter.data.to(memory_format=torch.channels_last)
        self.body = Stacks(networks, [17, 32, 32, 8], 0.5, linear=False)
        self.image = Stacks(networks, [CHANNELS * 8 * 8, 32, 8], 0.5, linear=False)
        self.head = Stacks(networks, [16, 32, 32, 32, TAPS], 0.5, linear=True)

    def forward(self) -> Tensor:
        maps = self.convolutions(self.pictures.add(torch.randn_like(self.pictures), alpha=0.3))
        features = maps.reshape(SUBJECTS, len(self.inputs), -1).transpose(0, 1)
        joined = torch.cat([self.body.forward(self.inputs), self.image.forward(features)], dim=2)
        return self.head.forward(joined)


def step_us(make: Callable[[int], nn.Module], networks: int) -> float:
    """The best of several stretches of a quarter of a second."""
    model = make(networks)
    targets = torch.rand(networks, SUBJECTS, TAPS)
    adam = torch.optim.Adam(model.parameters(), lr=1e-4, fused=True)
    times_us = []
    for _ in range(6):
        start, steps = time.process_time(), 0
        while time.process_time() - start < 0.25:
            adam.zero_grad()
            nn.functional.mse_loss(model(), targets).backward()
            adam.step()
            steps += networks
        times_us.append(1e6 * (time.process_time() - start) / steps)
    return min(times_us)


def main() -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    print("method,step_us,version")
    for method, make in (("dnn37", Dnn), ("cnn-dnn", CnnDnn)):
        print(f"{method},{min(step_us(make, count) for count in (1, 16)):.1f},{torch.__version__}")


if __name__ == "__main__":
    main()
