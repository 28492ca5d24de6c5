Feature: Insulin
  Scenario Outline: Correction
    Given the target glucose is 100
    And the correction factor is <f>
    When the meter reads <g>
    Then the correction dose should be <d>
    Examples:
      | f | g | d |
      | 50 | 250 | 3 |
      | 40 | 180 | 2 |
      | 25 | 200 | 4 |
      | 50 | 90 | 0 |
