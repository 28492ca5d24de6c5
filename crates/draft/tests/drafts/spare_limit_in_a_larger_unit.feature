Feature: Dose units
  Background:
    Given the maximum dose is 4 g
  Scenario: Fine
    Given the daily total is 1000 mg
    When the nurse gives 500 mg
    Then the daily total should be 1500 mg
  Scenario: Too much
    Given the daily total is 3800 mg
    When the nurse gives 500 mg
    Then the dose should be refused
