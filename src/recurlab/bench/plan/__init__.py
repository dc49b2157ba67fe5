"""Plan: from a problem and its solvers to cases, each with its inputs. No solver runs here."""
