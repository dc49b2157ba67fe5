"""To try this file: python htree.py > tree.svg        To check it: recurlab judge htree htree.py"""


def htree(x, y, width, draw_h):
    """Call draw_h(x, y, width) once for each H whose width is 8 or more, in any order.

    An H is centred on (x, y), and is as tall as it is wide. An H-tree is an H, with an H-tree of
    half the width centred on each of its four tips.
    """
    raise NotImplementedError("write htree")


def print_h(x, y, width):
    left, top = x - width / 2, y - width / 2
    print(f"<path d='M{left} {y} h{width} V{top} v{width} M{left} {top} v{width}' fill='none'/>")


if __name__ == "__main__":
    print("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 512 512' stroke='black'>")
    htree(256, 256, 256, print_h)
    print("</svg>")
