Feature: Dead band
  Background:
    Given the dead band is 5
  Scenario Outline: Stick
    When the stick moves to <x>
    Then the command should be <c>
    Examples:
      | x | c |
      | 3 | 0 |
      | -4 | 0 |
      | 20 | 20 |
      | -30 | -30 |
